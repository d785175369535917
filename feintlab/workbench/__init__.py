"""`edit`: the editing of a recipe, behind the workbench's window."""
