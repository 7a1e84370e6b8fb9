"""From the lines of a table, typed in the rules or kept in a spreadsheet, to rows with names."""
