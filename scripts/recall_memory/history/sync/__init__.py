"""Makes two machines one person, through a folder that both can see."""
