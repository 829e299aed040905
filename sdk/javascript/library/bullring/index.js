// What a JavaScript bot imports: require("bullring").
"use strict";

const { Bot } = require("./bot");
const { cheapestRow, heads, headsIn, rowFor } = require("./rules");
const { serve } = require("./server");

module.exports = { Bot, cheapestRow, heads, headsIn, rowFor, serve };
