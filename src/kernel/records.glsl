// What the CPU hands to the shaders. Members are all of 16 bytes, or groups of four words, so std140 matches C++.
