«//! ```
//! assert_eq!(grid::area(2, 3), 6);
//! ```»

«/// Multiplies.
///
/// ```should_panic
/// area(-1, 1);
/// ```»
pub fn area(w: i32, h: i32) -> i32 {
    «#[cfg(test)]
    count(w + 1);»
    match w {
        «#[cfg(test)]
        7 => h + 1,»
        _ => w * h,
    }
}

/// ```text
/// a table
/// ```
/// Words.
#[cfg(not(test))]
fn real(a: i32) -> i32 { a + 1 }

«/// Indented:
///
///     assert!(shared(1) > 0);»
#[cfg(any(test, feature = "mock"))]
fn shared(a: i32) -> i32 { a + 2 }

«/** ```
 * assert!(true);
 * ``` */»
#[cfg(feature = "test")]
fn featured() {}

// ```
// not a doc comment
// ```
#[cfg_attr(test, derive(Debug))]
struct Cell { «#[cfg(test)] visits: u32», size: u32 }

#[cfg(all(not(test), unix))]
fn on_unix() {}

fn test_connection() -> bool { true }

fn expand() -> Tokens { quote! { #[test] fn made() {} } }

«#[allow(unused)]
#[cfg(test)]
// why
mod tests {
    use super::*;
    #[test]
    fn works() { assert_eq!(area(2, 3), 6); }
}»

«#[cfg(all(unix, any(test, doctest), feature = "x"))]
impl Cell { fn fake() -> u32 { 1 + 2 } }»

«#[cfg( not(not(test)) )]
use std::fmt;»

«mod inner {
    #![cfg(test)]
    fn helper() -> u32 { 1 + 2 }
}»

«#[test]
#[should_panic]
fn plain() { assert!(1 < 2); }»

«#[tokio::test(flavor = "multi_thread")]
async fn later() { assert!(1 < 2); }»

«#[rstest]
#[case(1)]
fn cases(#[case] n: u32) { assert!(n < 2); }»

«#[test_case(1, 2 ; "small")]
fn table(a: u32, b: u32) { assert!(a < b); }»

«#[bench]
fn speed(b: &mut Bencher) { b.iter(|| 1 + 2); }»

«#[cfg_attr(not(target_arch = "wasm32"), tokio::test)]
async fn native() { assert!(1 < 2); }»

«proptest! {
    #[test]
    fn any(a in 0..9) { assert!(a < 9); }
}»

cfg_if! {
    if #[cfg(unix)] {
        fn kept() -> u32 { 1 }
        «#[test]
        fn in_macro() { assert_eq!(kept(), 1); }»
    }
}
