// Injecting a script is what makes Chrome create the extension's isolated world in a frame. The
// engine then installs the probe there through the debugger, in the frames that it may read.
void 0;
