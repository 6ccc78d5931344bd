import { sendForms } from "./forms.js";
import { followChanges } from "./live.js";
import { previewWakeUps } from "./previews.js";

// The server writes every time in this zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;

sendForms();
followChanges();
previewWakeUps();
