-- A reading visits most pages once, and reusing a few buffers is quicker than touching new memory.
PRAGMA cache_size = 24;
