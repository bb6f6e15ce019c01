//! Runs one SQL query that can only read.

use super::{Format, RowWriter, Rows, Value, distinct_names};
use crate::arguments::Globals;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, params_from_iter};
use std::time::{Duration, Instant};
use tabwire_protocol::text::inline;
use tabwire_protocol::{Code, Error, Millis, Result};

const PATIENCE: Millis = Millis(30_000);
const MOST_VALUE_BYTES: i32 = 64 << 20;
const MOST_MEMORY_BYTES: i64 = 2 << 30;

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', ""))
}

/// A database in memory, with the rows as its table `rows`.
pub fn load(Rows { columns, rows, .. }: &Rows) -> Result<Connection> {
    let load = || {
        let db = Connection::open_in_memory()?;
        // Text compares as text even with a bare number. Numbers get no affinity, under which
        // SQLite would make its own guess at a value that was left as text.
        let column = |(index, name): (usize, &String)| {
            let is_text = rows.iter().all(|row| matches!(row[index], Value::Text(_) | Value::Null));
            format!("{} {}", quoted(name), if is_text { "TEXT" } else { "" })
        };
        let columns: Vec<_> = columns.iter().enumerate().map(column).collect();
        db.execute(&format!("CREATE TABLE rows ({})", columns.join(", ")), ())?;
        db.execute_batch("BEGIN")?;
        let places = vec!["?"; columns.len()].join(", ");
        let mut insert = db.prepare(&format!("INSERT INTO rows VALUES ({places})"))?;
        rows.iter().try_for_each(|row| insert.execute(params_from_iter(row)).map(drop))?;
        drop(insert);
        db.execute_batch("COMMIT")?;
        Ok::<_, rusqlite::Error>(db)
    };
    load().map_err(Error::internal)
}

/// Gives a writer that holds every row of the result. The connection can only read from then on.
pub fn query(
    db: &mut Connection,
    sql: &str,
    format: Format,
    globals: &Globals,
) -> Result<RowWriter> {
    let patience = globals.timeout.unwrap_or(PATIENCE);
    let tables = confine(db, patience).map_err(|cause| failure(cause, "", patience))?;
    let failed = |cause| failure(cause, &tables, patience);
    let mut statement = db.prepare(sql).map_err(failed)?;
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(not_a_query());
    }
    let columns = distinct_names(statement.column_names().map(str::to_owned));
    let width = columns.len();
    let mut writer = RowWriter::holding(format, columns, globals.json);
    let mut rows = statement.query(()).map_err(failed)?;
    while let Some(row) = rows.next().map_err(failed)? {
        let values = (0..width).map(|index| row.get_ref(index).map(Value::from));
        writer.write(&values.collect::<Result<Vec<_>, _>>().map_err(failed)?)?;
    }
    Ok(writer)
}

/// Keeps the connection from every file but its own. Gives its tables and their columns.
fn confine(db: &mut Connection, patience: Millis) -> rusqlite::Result<String> {
    use rusqlite::config::DbConfig;
    db.authorizer(None::<fn(AuthContext<'_>) -> Authorization>)?;
    db.progress_handler(0, None::<fn() -> bool>)?;
    let tables = "SELECT coalesce(group_concat(listed, '; '), '') FROM (
        SELECT t.name || ' (' || group_concat(c.name, ', ') || ')' AS listed
        FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type IN ('table', 'view') GROUP BY t.name)";
    let tables = db.query_row(tables, (), |row| row.get(0))?;
    db.pragma_update(None, "temp_store", "memory")?;
    db.pragma_update(None, "hard_heap_limit", MOST_MEMORY_BYTES)?;
    // Otherwise a misspelt "column" is quietly taken for a string.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    db.set_limit(Limit::SQLITE_LIMIT_LENGTH, MOST_VALUE_BYTES)?;
    let deadline = Instant::now() + Duration::from(patience);
    db.progress_handler(10_000, Some(move || Instant::now() > deadline))?;
    db.authorizer(Some(|asked: AuthContext<'_>| match asked.action {
        AuthAction::Function { function_name: "load_extension" } => Authorization::Deny,
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Function { .. }
        | AuthAction::Recursive => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    Ok(tables)
}

fn not_a_query() -> Error {
    let hint = "Give one SELECT. It cannot write, attach a file or use PRAGMA.";
    Error::new(Code::Usage, "the SQL is not one query that only reads", hint)
}

fn failure(cause: rusqlite::Error, tables: &str, patience: Millis) -> Error {
    use ErrorCode::*;
    let (code, message) = match &cause {
        rusqlite::Error::MultipleStatement => return not_a_query(),
        rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg.clone()),
        _ => (cause.sqlite_error_code(), cause.to_string()),
    };
    match code {
        Some(AuthorizationForStatementDenied) => not_a_query(),
        Some(OperationInterrupted) => {
            let message = format!("the query did not end within {patience}");
            Error::new(Code::Timeout, message, "Make it simpler, or give a longer --timeout.")
        }
        Some(TooBig | OutOfMemory) => {
            Error::new(Code::TooLarge, format!("SQL: {message}"), "Ask for less at a time.")
        }
        Some(NotADatabase | DatabaseCorrupt | DatabaseBusy | SystemIoFailure | CannotOpen) => {
            Error::new(Code::Io, format!("SQL: {message}"), "Check the database's file.")
        }
        _ => {
            let hint = format!("It is SQLite's SQL, over: {}.", inline(tables, 1000));
            Error::new(Code::Usage, format!("SQL: {}", inline(&message, 300)), hint)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(sql: &str, timeout: Option<Millis>) -> Result<String> {
        let tags = Value::List(vec!["x".into(), "y".into()]);
        let rows = Rows {
            columns: vec!["a \"b\"".into(), "n".into(), "tags".into()],
            rows: vec![
                vec!["7".to_owned().into(), 10.into(), tags],
                vec![Value::Null, "1.204".to_owned().into(), Value::Null],
            ],
            notes: Vec::new(),
        };
        let globals = Globals { timeout, ..Globals::default() };
        Ok(query(&mut load(&rows)?, sql, Format::Jsonl, &globals)?.finish()?.outcome?.text)
    }

    #[test]
    fn a_query_sees_the_values_as_they_were_typed() {
        for (sql, expected) in [
            (r#"select n, n from rows where "a ""b""" = 7;"#, r#"{"n":10,"n 2":10}"#),
            ("select n from rows where tags is null", r#"{"n":"1.204"}"#),
            ("select max(value) as v from rows, json_each(tags)", r#"{"v":"y"}"#),
        ] {
            assert_eq!(answer(sql, None).unwrap(), expected);
        }
        let misspelt = answer(r#"select "m" from rows"#, None).unwrap_err();
        assert!(misspelt.hint.contains("n, tags)"), "{misspelt:?}");
    }

    #[test]
    fn a_query_touches_no_file_and_ends() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("other.db").display().to_string();
        for sql in [
            format!("attach '{path}' as other"),
            format!("vacuum into '{path}'"),
            format!("select 1; attach '{path}' as other"),
            format!("select load_extension('{path}')"),
            format!("select writefile('{path}', 'x')"),
            format!("pragma temp_store_directory = '{}'", folder.path().display()),
            "delete from rows returning n".to_owned(),
            "create table t (x)".to_owned(),
            String::new(),
        ] {
            assert_eq!(answer(&sql, None).unwrap_err().code, Code::Usage, "{sql}");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        let endless =
            "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n";
        assert_eq!(answer(endless, Some(Millis(20))).unwrap_err().code, Code::Timeout);
        assert_eq!(answer("select zeroblob(1e9)", None).unwrap_err().code, Code::TooLarge);
    }
}
