//! The one userdata that stands for each instance.

use std::cell::RefCell;

use mlua::{Lua, Table, Value};

use crate::world::Id;

/// One table for a whole place would stop the script for 10 ms each time Luau regrew it.
const PAGE_SIZE: usize = 1024;

/// Weak, as in Studio: an instance's userdata can be collected while the instance lives.
#[derive(Default)]
pub(crate) struct Wrappers {
    pages: RefCell<Vec<Table>>,
}

impl Wrappers {
    pub(crate) fn get(&self, lua: &Lua, id: Id) -> mlua::Result<Value> {
        let (number, slot) = (id.0 as usize / PAGE_SIZE, id.0 as usize % PAGE_SIZE + 1);
        let mut pages = self.pages.borrow_mut();
        while pages.len() <= number {
            let page = lua.create_table_with_capacity(PAGE_SIZE, 0)?;
            page.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
            pages.push(page);
        }
        let known: Value = pages[number].raw_get(slot)?;
        if !known.is_nil() {
            return Ok(known);
        }
        let wrapper = lua.create_any_userdata(id)?;
        pages[number].raw_set(slot, &wrapper)?;
        Ok(Value::UserData(wrapper))
    }
}
