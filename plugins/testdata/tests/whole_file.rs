«#![cfg(test)]

fn helper() -> u32 { 1 + 2 }»
