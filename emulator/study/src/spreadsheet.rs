//! Writing CSV that is safe to open in a spreadsheet.

/// Records as CSV. Text that a spreadsheet would take for a formula gets an apostrophe, which makes it text again.
pub fn csv(records: impl IntoIterator<Item = Vec<String>>) -> String {
    let escaped = |cell: String| {
        let is_number = cell.parse::<f64>().is_ok_and(f64::is_finite);
        if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for record in records {
        writer.write_record(record.into_iter().map(escaped)).expect("a vector takes any bytes");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("a vector takes any bytes")).into_owned()
}
