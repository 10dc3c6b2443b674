/** @type {import("parlance/main.js").View} */
export const matrixView = { id: "matrix", title: "Arrays × loops", render() {} };
