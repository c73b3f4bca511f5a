#version 460
#include "own.glsl"
