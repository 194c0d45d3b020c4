"""Tables, rosters and catalogues, each read into a `Library`."""
