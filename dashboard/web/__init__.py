"""What the scripts in `static` are sent, whether it comes from a server or is kept in a file."""
