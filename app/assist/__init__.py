"""Help for whoever types rules, for the language server and the workbench alike."""
