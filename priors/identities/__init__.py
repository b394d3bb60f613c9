"""The identities between the laws, each computed from both sides."""
