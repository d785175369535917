"""Frame-data tables: fighters from CSV files and workbooks, and any fighter's frame data as one."""

from feintlab.fighters.tables.loading import Table, read_table
from feintlab.fighters.tables.notes import Note

__all__ = ["Note", "Table", "read_table"]
