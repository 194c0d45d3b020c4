"""The life of an interaction: admission, the question, the reply and its controls."""
