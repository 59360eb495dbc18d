"""Work that must happen, through a crash and on any replica."""
