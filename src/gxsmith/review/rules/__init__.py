"""The checks of a review, each beside its fix. Every module here is found automatically."""
