"""Functions that an export defines, since pandas and R read a file's cells otherwise than we do.

Each gives a column our levels, and stops if a row has none of them or a level has no row.
"""

IN_PYTHON = '''def as_levels(column, levels):
    """pandas keeps the spaces around a cell, and reads TRUE as True and None as missing."""
    spellings = ((cell, str(cell).strip(), str(cell).upper(), str(cell).lower()) for cell in column)
    cells = [next((each for each in tried if each in levels), None) for tried in spellings]
    if set(cells) != set(levels):
        raise ValueError(f"{column.name} must hold just {levels}. See keep_default_na and na_values in read_csv")
    return cells
'''

IN_R = """as_levels <- function(column, levels) {  # R keeps the spaces around a cell, and reads T as TRUE
  read <- if (is.logical(column)) toupper(levels) else levels
  if (is.logical(column) || is.numeric(column)) read <- type.convert(read, as.is = TRUE)
  places <- match(column, read)
  places <- ifelse(is.na(places), match(trimws(column), levels), places)
  if (!setequal(places, seq_along(levels))) stop("The categories must be just ", toString(levels))
  factor(levels[places], levels)
}
"""
