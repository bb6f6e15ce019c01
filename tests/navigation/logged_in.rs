use tabwire_harness::*;

#[test]
fn the_agent_works_with_a_login_that_the_user_made() {
    let t = rig!();
    t.serve("/login", "<form method=post action=/session><button>Sign in</button></form>");
    let cookie = "member=7; HttpOnly; SameSite=Strict; Path=/";
    t.serve("/session", Response::redirect("/welcome").header("Set-Cookie", cookie));
    t.serve("/welcome", "<h1>Welcome</h1>");
    t.route("/members", |request| match request.header("cookie") {
        Some("member=7") => Response::page(
            "<h1>Member 7</h1><form method=post action=/notes>
             <label>Note <input name=note></label><button>Save</button></form>",
        ),
        _ => Response::redirect("/login"),
    });
    t.serve("/notes", "<p role=status>Note saved</p>");
    assert_has!(t.ok(["open", &t.url("/members")]), "Sign in");

    t.browser().user_opens(&t.url("/login?by-hand")).click("button");
    t.wait_request("/welcome");
    let front = eventually("the user's page", || {
        Some(t.browser().front_url()).filter(|url| url.ends_with("/welcome"))
    });

    t.ok(["open", &t.url("/members")]);
    let page = t.ok("snapshot");
    assert_has!(page, r#"heading "Member 7""#);
    t.ok(["fill", &ref_of(&page, r#"textbox "Note""#), "renew"]);
    assert_has!(t.ok(["click", &ref_of(&page, r#"button "Save""#)]), "Note saved");
    let [posted] = &t.requests("/notes")[..] else { panic!("the form was not sent exactly once") };
    assert_eq!((posted.header("cookie"), posted.text()), (Some("member=7"), "note=renew".into()));
    assert_eq!(t.browser().front_url(), front);
}
