//! Which raw DevTools commands an agent may send.

use serde_json::Value;

/// In a personal profile, a grant covers one site. These domains keep to the tab's page.
const PAGE_DOMAINS: &[&str] = &[
    "Accessibility",
    "Animation",
    "Audits",
    "CSS",
    "DOM",
    "DOMDebugger",
    "DOMSnapshot",
    "Emulation",
    "Input",
    "LayerTree",
    "Log",
    "Media",
    "Overlay",
    "Page",
    "Performance",
    "PerformanceTimeline",
    "Runtime",
    "WebAudio",
];
/// The Network domain reaches every site's cookies and responses, but for these.
const PAGE_NETWORK: &[&str] = &[
    "enable",
    "setCacheDisabled",
    "setBlockedURLs",
    "setBypassServiceWorker",
    "setUserAgentOverride",
    "emulateNetworkConditions",
];

/// Why the command is refused, or `None` if it may be sent to a page that the agent has in full.
pub fn refusal(method: &str, params: &Value, is_managed: bool) -> Option<&'static str> {
    let (domain, name) = method.split_once('.').unwrap_or((method, ""));
    let has = |parameter: &str| params.pointer(parameter).is_some();
    let reason = match (domain, name) {
        ("Fetch", _)
        | ("Page" | "Runtime" | "Network" | "Log" | "Inspector", "disable")
        | ("Target", "setAutoAttach" | "detachFromTarget")
        | ("Runtime", "addBinding" | "removeBinding") => "tabwire relies on how that is set",
        _ if is_managed => return None,
        ("Network", _) if PAGE_NETWORK.contains(&name) => return None,
        ("Network", "getCookies") if !has("/urls") => return None,
        ("Network" | "Storage", _) | ("Page", "getCookies" | "deleteCookie") => {
            "it reaches the cookies or data of other sites"
        }
        ("DOM", "setFileInputFiles" | "getFileInfo") => "it reaches the user's files",
        ("Input", _) if has("/data/files") => "it reaches the user's files",
        ("Page", "navigate" | "navigateToHistoryEntry" | "getNavigationHistory")
        | (
            "Page",
            "getResourceTree" | "getResourceContent" | "searchInResource" | "captureSnapshot",
        )
        | ("Page", "addScriptToEvaluateOnNewDocument" | "addScriptToEvaluateOnLoad")
        | ("Page", "setBypassCSP" | "addCompilationCache" | "startScreencast") => {
            "it can reach other sites"
        }
        _ if has("/scriptToEvaluateOnLoad") || has("/grantUniveralAccess") => {
            "it can reach other sites"
        }
        // The extension has a world of its own in the page.
        ("Runtime" | "DOM", _)
            if ["/contextId", "/uniqueContextId", "/executionContextId"].into_iter().any(has) =>
        {
            "only the page's own world may be scripted"
        }
        _ if PAGE_DOMAINS.contains(&domain) => return None,
        _ => "it is not known to keep to the tab's page",
    };
    Some(reason)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_personal_profile_keeps_to_the_page() {
        for (method, params) in [
            ("Network.clearBrowserCookies", json!({})),
            ("Network.getAllCookies", json!({})),
            ("Network.getCookies", json!({ "urls": ["https://bank.example"] })),
            ("Storage.clearDataForOrigin", json!({})),
            ("Target.createTarget", json!({})),
            ("Page.reload", json!({ "scriptToEvaluateOnLoad": "" })),
            ("Runtime.evaluate", json!({ "contextId": 2 })),
            ("Input.dispatchDragEvent", json!({ "data": { "files": ["/etc/hosts"] } })),
            ("NewDomain.anything", json!({})),
        ] {
            assert!(refusal(method, &params, false).is_some(), "{method}");
            assert_eq!(refusal(method, &params, true), None, "{method}");
        }
        assert_eq!(refusal("Runtime.evaluate", &json!({ "expression": "1" }), false), None);
        assert!(refusal("Runtime.disable", &json!({}), true).is_some());
    }
}
