"""What a page's author uses: the form, cards, layers, axes, palette and words."""
