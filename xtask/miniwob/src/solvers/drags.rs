//! Sortable lists, and a box to move.

use super::index;
use crate::agent::{Agent, Control, Result, controls, need, number};

fn items(a: &Agent) -> Vec<Control> {
    controls(&a.page).into_iter().filter(|item| item.rest.contains("[draggable]")).collect()
}

fn drag(a: &mut Agent, from: &Control, to: &Control) -> Result {
    a.run(&["drag", &from.id, &to.id]).map(drop)
}

/// Drags the item that the task names to the index that `place` makes of its own and of the rest
/// of the task.
fn move_item(a: &mut Agent, place: impl Fn(usize, &str) -> Result<usize>) -> Result {
    let ([name, goal], items) = (a.asked(r"Drag (\S+) (?:to the )?(.*)\.")?, items(a));
    let from = need(items.iter().position(|item| item.name == name), &name)?;
    drag(a, &items[from], need(items.get(place(from, &goal)?), &goal)?)
}

pub fn item(a: &mut Agent) -> Result {
    move_item(a, |from, goal| match goal {
        "top" => Ok(0),
        "bottom" => Ok(4),
        "up by one position" => Ok(from - 1),
        "down by one position" => Ok(from + 1),
        _ => index(&goal[..1]),
    })
}

pub fn item_in_grid(a: &mut Agent) -> Result {
    let third = |goal: &str, first, last| {
        1 + usize::from(goal.contains(last)) - usize::from(goal.contains(first))
    };
    move_item(a, |from, goal| {
        Ok(match goal {
            "up by one" => from - 3,
            "down by one" => from + 3,
            "left by one" => from - 1,
            "right by one" => from + 1,
            _ => 3 * third(goal, "top", "bottom") + third(goal, "left", "right"),
        })
    })
}

pub fn sort(a: &mut Agent) -> Result {
    let mut items = items(a);
    for place in 0..items.len() {
        let least = (place..items.len()).min_by_key(|&at| number(&items[at].name).ok());
        if let Some(least) = least.filter(|&least| least != place) {
            drag(a, &items[least], &items[place])?;
            items[place..=least].rotate_right(1);
        }
    }
    a.submit()
}

pub fn small_box(a: &mut Agent) -> Result {
    drag(a, &a.named("clickable", "s")?, &a.named("clickable", "L")?)?;
    a.submit()
}
