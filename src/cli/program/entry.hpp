#pragma once

/// What each of the command's two modules has in the place of main.
extern "C" [[gnu::visibility("default")]] int finetooth_main(int argc, char** argv);
