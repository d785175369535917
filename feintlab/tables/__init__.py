"""Frame-data tables: fighters from CSV files, and any fighter's frame data as one."""

from feintlab.tables.loading import Table, load_table
from feintlab.tables.notes import Note

__all__ = ["Note", "Table", "load_table"]
