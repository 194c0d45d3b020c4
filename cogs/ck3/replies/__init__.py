"""The words, tables and controls of each answer."""
