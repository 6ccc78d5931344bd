"""How often AI answers name and cite a site."""
