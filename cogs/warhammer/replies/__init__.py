"""What `/40k` says, in a module for each family of commands."""
