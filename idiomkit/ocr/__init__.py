"""Reading text from pictures: dictionary pages and translator screenshots."""
