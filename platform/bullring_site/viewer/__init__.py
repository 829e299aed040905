"""The replay viewer: a game's frames, the page that draws them, and the offline file."""
