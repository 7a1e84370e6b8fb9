"""The code for expressions, by what each operation works on. Start reading at `scope`."""
