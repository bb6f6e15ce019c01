//! The man page: one page, with every command under its heading.

use super::{EXIT_STATUS, built, groups, own_arguments, signature, spelling, visible};
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io;

pub fn man_page() -> io::Result<String> {
    let grammar = built();
    let (man, mut page) = (Man::new(grammar.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;

    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]).text([bold("tabwire"), roman(" [OPTIONS] COMMAND")]);
    roff.to_writer(&mut page)?;
    man.render_options_section(&mut page)?;

    let mut roff = Roff::new();
    for (heading, members) in groups(&grammar) {
        roff.control("SH", [heading.to_uppercase().as_str()]);
        for (command, row) in members {
            describe(&mut roff, command, "");
            roff.control("IP", []).control("nf", []);
            for example in row.examples {
                roff.text([roman(*example)]);
            }
            roff.control("fi", []);
        }
    }
    roff.control("SH", ["EXIT STATUS"]).text([roman(EXIT_STATUS)]);
    roff.to_writer(&mut page)?;
    String::from_utf8(page).map_err(io::Error::other)
}

fn describe(roff: &mut Roff, command: &Command, parents: &str) {
    roff.control("TP", []).text([bold(format!("{parents}{}", signature(command)))]);
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default().to_string();
    roff.text([roman(about.replace("\n\n", ". "))]);
    roff.control("RS", []);
    for argument in own_arguments(command) {
        roff.control("TP", []).text([bold(spelling(argument))]);
        roff.text([roman(argument.get_help().unwrap_or_default().to_string())]);
    }
    for child in visible(command) {
        describe(roff, child, &format!("{parents}{} ", command.get_name()));
    }
    roff.control("RE", []);
}
