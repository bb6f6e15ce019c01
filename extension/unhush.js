// Lets focus events through again after set-aside.js.

/** @type {(() => void) | undefined} */
var endHush;
endHush?.();
endHush = undefined;
