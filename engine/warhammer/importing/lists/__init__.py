"""Army lists as text: from the official app, New Recruit and others, and back to the app's."""
