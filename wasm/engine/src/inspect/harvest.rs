//! What `extract` is made from: one call to each frame's probe, masked.

use crate::context::Context;
use crate::frame::{Element, Frame};
use crate::rendered::inner_frame;
use crate::tab::{Mark, Stage};
use crate::targets::{self, Match, invalid_selector};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tabwire_model::secrets::{self, Secrets};
use tabwire_protocol::commands::harvesting::{
    Conventions, Crop, Harvest, Harvested, MOST_ROWS, Outlined, Pane, PaneId, Scrolling, Sheet,
    Source, Survey, Surveyed,
};
use tabwire_protocol::selector::{self, Step};
use tabwire_protocol::{Code, Error, Handler, Result, Target};

const MOST_SURVEYED: usize = 300_000;

#[derive(Serialize)]
struct Request<'a> {
    among: Option<Among>,
    fields: Option<Vec<Field<'a>>>,
    links: bool,
    dates: bool,
    hidden: bool,
    conventions: bool,
    secrets: bool,
    language: Option<&'a str>,
    pane: Option<u32>,
    most: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Among {
    Css(Vec<Vec<Step>>),
    Numbers(Vec<u32>),
}

#[derive(Serialize)]
struct Field<'a> {
    steps: Vec<Vec<Step>>,
    #[serde(flatten)]
    source: &'a Source,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Found {
    /// 0 for the rows' selector, and from 1 for a field's.
    malformed: Option<usize>,
    too_many: bool,
    sheets: Vec<Sheet>,
    languages: Vec<Conventions>,
    secrets: Secrets,
    /// How far it is scrolled, and its height.
    pane: Option<(f64, f64)>,
}

struct Harvester<'a> {
    cx: &'a Context,
    command: &'a Harvest,
    target: Option<&'a Target>,
    sources: Option<&'a [Source]>,
    /// What the target names, unless it is CSS, which the probe resolves in the same call.
    matches: Vec<Match>,
}

impl Handler<Harvest> for Context {
    async fn handle(&self, command: Harvest) -> Result<Harvested> {
        let tab = self.tab().await?;
        let moment = tab.state().loading.mark();
        let scrolled = match command.scroll {
            Some(scrolling) => Box::pin(scroll(self, &command, scrolling)).await?,
            None => None,
        };
        // What ends during the look may not be in it, so this is asked both before and after.
        let is_loading = || {
            let loading = &tab.state().loading;
            loading.destination().is_some()
                || loading.stage < Stage::Parsed
                || loading.unfinished_since(command.since.map_or(moment, Mark)).next().is_some()
        };
        let was_loading = is_loading();
        let harvester = Box::pin(Harvester::new(self, &command)).await?;
        let pane = scrolled.as_ref().map(|(pane, _)| pane);
        let found = in_each_frame(self, async |frame| harvester.read(frame, pane).await).await?;
        let mut harvested = Harvested {
            url: tab.main_frame().url(),
            status: tab.state().loading.status,
            moment: moment.0,
            is_loading: was_loading || is_loading(),
            ..Harvested::default()
        };
        for Found { sheets, languages, pane, too_many, .. } in found {
            if too_many {
                let message = format!("the page has more than {MOST_ROWS} rows");
                return Err(Error::new(Code::TooLarge, message, "Use a narrower selector."));
            }
            harvested.sheets.extend(sheets);
            harvested.languages.extend(languages);
            if let Some(((top, height), (element, moved))) = pane.zip(scrolled.as_ref()) {
                let id = PaneId { document: element.id.document.0, number: element.id.number };
                harvested.pane = Some(Pane { id, top, height, moved: *moved });
            }
        }
        Ok(harvested)
    }
}

/// The pane, and how far it moved. `None` if there is no list, or the pane has left the page.
async fn scroll(cx: &Context, command: &Harvest, how: Scrolling) -> Result<Option<(Element, f64)>> {
    let harvester = match how.pane {
        None => Some(Harvester::new(cx, command).await?),
        Some(_) => None,
    };
    let panes = in_each_frame(cx, async |frame| {
        let base = frame.element(0).await?;
        let number: Option<u32> = match (&harvester, how.pane) {
            (Some(harvester), _) => {
                frame.probe("paneOfRows", [harvester.request(&base, None)]).await?
            }
            (None, Some(id)) if id.document == base.id.document.0 => {
                frame.probe::<bool>("isAttached", [id.number]).await?.then_some(id.number)
            }
            _ => None,
        };
        Ok(number.map(|number| base.sibling(number)))
    });
    let Some(pane) = panes.await?.into_iter().flatten().next() else { return Ok(None) };
    let moved = pane.probe("scrollRows", [how.pixels]).await?;
    Ok(Some((pane, moved)))
}

/// Parents come before their frames, as they do for every target.
async fn in_each_frame<T>(cx: &Context, read: impl AsyncFn(&Frame) -> Result<T>) -> Result<Vec<T>> {
    let frames = cx.frames().await?;
    let mut all = vec![Box::pin(read(&frames[0])).await?];
    let inner = frames[1..].iter().map(|frame| inner_frame(cx, frame, Box::pin(read(frame))));
    all.extend(join_all(inner).await.into_iter().flatten());
    Ok(all)
}

async fn flat<T: DeserializeOwned>(frame: &Frame, name: &str, with: impl Serialize) -> Result<T> {
    serde_json::from_str(&frame.probe_text(name, [with]).await?).map_err(Error::internal)
}

impl<'a> Harvester<'a> {
    async fn new(cx: &'a Context, command: &'a Harvest) -> Result<Self> {
        let (target, sources) = match &command.crop {
            Crop::Rows { target, fields } => (target.as_ref(), Some(fields.as_slice())),
            Crop::Tables { target, .. } => (target.as_ref(), None),
        };
        let matches = match target {
            None | Some(Target::Css(_)) => Vec::new(),
            Some(target) => targets::all(cx, target).await?,
        };
        Ok(Self { cx, command, target, sources, matches })
    }

    /// For the document that `base` is in.
    fn request(&self, base: &Element, pane: Option<&Element>) -> Request<'a> {
        let number_here = |element: &Element| {
            (element.id.document == base.id.document).then_some(element.id.number)
        };
        let among = self.target.map(|target| match target {
            Target::Css(css) => Among::Css(selector::steps(css)),
            _ => {
                Among::Numbers(self.matches.iter().flat_map(|m| number_here(&m.element)).collect())
            }
        });
        let field =
            |source: &'a Source| Field { steps: selector::steps_from_element(&source.css), source };
        let mut attributes = self.sources.into_iter().flatten().flat_map(|s| &s.attribute);
        Request {
            among,
            fields: self.sources.map(|sources| sources.iter().map(field).collect()),
            links: matches!(self.command.crop, Crop::Tables { links: true, .. }),
            dates: matches!(self.command.crop, Crop::Tables { dates: true, .. }),
            hidden: self.command.hidden,
            conventions: self.command.conventions,
            secrets: !self.cx.options.reveal && attributes.any(|name| secrets::may_copy(name)),
            language: self.command.language.as_deref(),
            pane: pane.and_then(number_here),
            most: MOST_ROWS,
        }
    }

    async fn read(&self, frame: &Frame, pane: Option<&Element>) -> Result<Found> {
        let base = frame.element(0).await?;
        let mut found: Found = flat(frame, "harvest", self.request(&base, pane)).await?;
        if frame.document().await? != base.id.document {
            return Err(crate::failure::page_changed());
        }
        if let Some(index) = found.malformed {
            let source = index.checked_sub(1).and_then(|index| self.sources?.get(index));
            let css = source.map(|source| source.css.clone());
            let css = css.or(self.target.map(Target::to_string)).unwrap_or_default();
            return Err(invalid_selector(&css, "Give CSS, such as `.card` or `td:nth-child(2)`."));
        }
        for sheet in &mut found.sheets {
            sheet.document = base.id.document.0;
            if !self.cx.options.reveal {
                self.mask(sheet, &found.secrets);
            }
        }
        Ok(found)
    }

    fn mask(&self, sheet: &mut Sheet, secrets: &Secrets) {
        for (column, cell) in sheet.records.iter_mut().flat_map(|r| r.cells.iter_mut().enumerate())
        {
            let attribute =
                self.sources.and_then(|sources| sources.get(column)?.attribute.as_ref());
            for (index, text) in cell.texts.iter_mut().enumerate() {
                let is_secret = cell.secret.contains(&index);
                match attribute {
                    Some(name) if secrets::may_copy(name) => {
                        *text = secrets.mask_named(name, text, is_secret);
                    }
                    None if is_secret => *text = secrets::mask(text),
                    _ => {}
                }
            }
        }
    }
}

impl Handler<Survey> for Context {
    async fn handle(&self, _: Survey) -> Result<Surveyed> {
        let frames = in_each_frame(self, async |frame| {
            flat::<Option<Vec<Outlined>>>(frame, "survey", MOST_SURVEYED).await?.ok_or_else(|| {
                let message = format!("the page has more than {MOST_SURVEYED} elements");
                Error::new(Code::TooLarge, message, "Name the rows yourself, with --rows.")
            })
        });
        Ok(Surveyed { elements: frames.await?.concat() })
    }
}
