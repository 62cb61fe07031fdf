//! Unrolls marked loops in WGSL text.
//!
//! wgpu gives every loop a second, hidden exit to bound it. NVIDIA's compiler then leaves the loop rolled and
//! moves the arrays that it indexes out of registers, which made these kernels take 50% longer or more.
//! The shaders stay valid without this pass.

const MARK: &str = "++) { // unrolled";

/// Replaces each `for (var i = 0u; i < N; i++) { // unrolled`, where `const N = 8u;` stands in `source`,
/// with that many copies of its body. Marked loops do not nest, `break` or `continue`.
pub(crate) fn unroll(source: &str) -> String {
    let mut unrolled = String::new();
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let Some((indent, counter, count)) = marked_loop(source, line) else {
            unrolled.extend([line, "\n"]);
            continue;
        };
        let closes = |line: &str| line.strip_prefix(indent) == Some("}");
        let body: Vec<&str> = lines.by_ref().take_while(|line| !closes(line)).collect();
        let body = body.join("\n");
        for value in 0..count {
            unrolled += &format!("{indent}{{ const {counter} = {value}u;\n{body}\n{indent}}}\n");
        }
    }
    unrolled
}

fn marked_loop<'a>(source: &str, line: &'a str) -> Option<(&'a str, &'a str, u32)> {
    let (indent, header) = line.strip_suffix(MARK)?.split_once("for (var ")?;
    let (counter, _) = header.split_once(' ')?;
    let (bound, _) = header.split_once("< ")?.1.split_once(';')?;
    let (_, definition) = source.split_once(&format!("const {bound} = "))?;
    Some((
        indent,
        counter,
        definition.split_once("u;")?.0.parse().ok()?,
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn copies_the_body_of_a_marked_loop_whatever_the_line_ends() {
        let source =
            "const N = 2u;\n for (var i = 0u; i < N; i++) { // unrolled\n  if a {\n  }\n }\nend";
        let copy = |value| format!(" {{ const i = {value}u;\n  if a {{\n  }}\n }}\n");
        let expected = format!("const N = 2u;\n{}{}end\n", copy(0), copy(1));
        assert_eq!(super::unroll(source), expected);
        assert_eq!(super::unroll(&source.replace('\n', "\r\n")), expected);
    }
}
