/** @type {import("parlance/main.js").View} */
export const flameView = { id: "flame", title: "Flame graph", render() {} };
