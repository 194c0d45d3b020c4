"""From text and files: armies, bonuses, the built-in patches, and tables or mods."""
