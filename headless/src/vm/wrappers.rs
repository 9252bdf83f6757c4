//! The one userdata that stands for each instance.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Lua, Table, Value};

use crate::world::Id;

/// One table for a whole place would stop the script for 10 ms each time Luau regrew it.
const PAGE_SIZE: usize = 1024;

/// Each value that passes through mlua costs so much that listing 20,000 children there takes 6 ms.
const LIST_IN_LUAU: &str = "
local pages, pageSize, make = ...
local readu32, create = buffer.readu32, table.create
return function(ids, count)
    local list = create(count)
    for position = 1, count do
        local id = readu32(ids, (position - 1) * 4)
        local page = pages[id // pageSize + 1]
        list[position] = page and page[id % pageSize + 1] or make(id)
    end
    return list
end";

pub(crate) struct Wrappers {
    pages: Rc<Pages>,
    list: Function,
}

/// Weak, as in Studio: an instance's userdata can be collected while the instance lives.
struct Pages {
    for_rust: RefCell<Vec<Table>>,
    for_luau: Table,
}

impl Wrappers {
    pub(crate) fn new(lua: &Lua) -> mlua::Result<Self> {
        let pages = Rc::new(Pages { for_rust: RefCell::default(), for_luau: lua.create_table()? });
        let shared = pages.clone();
        let make = lua.create_function(move |lua, id| shared.get(lua, Id(id)))?;
        let list = lua.load(LIST_IN_LUAU).set_name("=Wrappers").call((&pages.for_luau, PAGE_SIZE, make))?;
        Ok(Self { pages, list })
    }

    pub(crate) fn get(&self, lua: &Lua, id: Id) -> mlua::Result<Value> {
        self.pages.get(lua, id)
    }

    pub(crate) fn list(&self, lua: &Lua, ids: impl IntoIterator<Item = Id>) -> mlua::Result<Table> {
        let ids: Vec<[u8; 4]> = ids.into_iter().map(|id| id.0.to_le_bytes()).collect();
        if ids.is_empty() {
            return lua.create_table();
        }
        self.list.call((lua.create_buffer(ids.as_flattened())?, ids.len()))
    }
}

impl Pages {
    fn get(&self, lua: &Lua, id: Id) -> mlua::Result<Value> {
        let (number, slot) = (id.0 as usize / PAGE_SIZE, id.0 as usize % PAGE_SIZE + 1);
        let mut pages = self.for_rust.borrow_mut();
        while pages.len() <= number {
            let page = lua.create_table_with_capacity(PAGE_SIZE, 0)?;
            page.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
            self.for_luau.raw_push(&page)?;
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
