"""Write issue and comment drafts."""
