"""What is kept: the database, its migrations, export and import, and downloads."""
