//! Watches where pointer input really lands, and stops a press that lands elsewhere.

use super::Subject;
use super::aim::{self, Aim};
use crate::context::Context;
use crate::frame::Element;
use crate::observe::Watch;
use futures_util::future::{join3, try_join_all};
use serde::{Deserialize, Serialize};
use tabwire_protocol::{Point, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Landing {
    Hit,
    /// It was pressed, and was elsewhere by the release, so the page saw no click on it.
    Slipped,
    /// It landed elsewhere, and was stopped before the page saw it.
    Missed,
    Unseen,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub landing: Landing,
    /// How far the pointer must go to stay on the element.
    pub moved: Point,
    pub new_tab: Option<String>,
}

/// What a guard expects the pointer to do to its element.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Press,
    Hover,
    /// Go into it, since it is a frame.
    Pass,
}

/// The probe's guards: one on the element, and one on each frame around it. To drop them is to
/// disarm them, since they would stop the next press, whoever made it.
pub struct Guards(Vec<Element>);

impl Guards {
    /// Aims at the subject, guards it and has `watch` look at it, in one round trip.
    pub async fn aim(
        cx: &Context,
        watch: &Watch<'_>,
        subject: &Subject,
        gesture: Gesture,
    ) -> Result<(Aim, Self)> {
        let (element, is_press) = (&subject.element, gesture == Gesture::Press);
        let mut guards = Self(vec![element.clone()]);
        let (aim, armed, looking) = join3(
            aim::find(cx, subject, is_press),
            element.probe::<()>("arm", [gesture]),
            watch.look_at(&element.frame, Some(element)),
        )
        .await;
        let aim = aim?;
        armed.and(looking)?;
        if is_press {
            guards.0.extend_from_slice(&aim.frames);
            let pass = aim.frames.iter().map(|frame| frame.probe::<()>("arm", [Gesture::Pass]));
            try_join_all(pass).await?;
        }
        Ok((aim, guards))
    }

    /// What the guards have seen. The element's own report, unless a frame stopped the input.
    async fn ask(&self, function: &str) -> Result<Report> {
        let asked = self.0.iter().map(|guard| guard.probe_document::<Report>(function, ()));
        let mut reports = try_join_all(asked).await?;
        let stopped = reports.iter().position(|report| report.landing == Landing::Missed);
        Ok(reports.swap_remove(stopped.unwrap_or(0)))
    }

    pub async fn landing(&self) -> Result<Landing> {
        Ok(self.ask("landing").await?.landing)
    }

    /// Where a press landed, once the element has a place in which to be released.
    pub async fn after_press(&self) -> Result<Report> {
        self.ask("pressLanding").await
    }

    pub async fn disarm(mut self) -> Result<Report> {
        let report = self.ask("disarm").await?;
        self.0.clear();
        Ok(report)
    }
}

impl Drop for Guards {
    fn drop(&mut self) {
        self.0.iter().for_each(|guard| guard.frame.tell_probe("disarm"));
    }
}
