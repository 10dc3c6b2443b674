/** @type {import("parlance/main.js").View} */
export const messagesView = { id: "messages", title: "Messages", render() {} };
