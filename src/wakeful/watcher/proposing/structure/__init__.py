"""What a page is made of, and the selectors that find each part."""
