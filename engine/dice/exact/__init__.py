"""From a roll's tree to its exact distribution, priced before it is worked out."""
