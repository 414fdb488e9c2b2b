// How the values of attributes are encoded: DWARF 5, section 7.5.6.

import { Form } from "../../model/dwarf";
import { Cursor } from "./cursor";

export const VARIABLE_SIZE: i32 = -1;

export function sizeOfForm(form: Form, addressBytes: u32): i32 {
  switch (form) {
    case Form.FlagPresent:
    case Form.ImplicitConstant:
      return 0;
    case Form.Data1:
    case Form.Flag:
    case Form.Reference1:
    case Form.StringIndex1:
    case Form.AddressIndex1:
      return 1;
    case Form.Data2:
    case Form.Reference2:
    case Form.StringIndex2:
    case Form.AddressIndex2:
      return 2;
    case Form.StringIndex3:
    case Form.AddressIndex3:
      return 3;
    case Form.Data4:
    case Form.StringOffset:
    case Form.ReferenceAddress:
    case Form.Reference4:
    case Form.SectionOffset:
    case Form.ReferenceSupplement4:
    case Form.StringSupplement:
    case Form.LineStringOffset:
    case Form.StringIndex4:
    case Form.AddressIndex4:
      return 4;
    case Form.Data8:
    case Form.Reference8:
    case Form.ReferenceSignature:
    case Form.ReferenceSupplement8:
      return 8;
    case Form.Data16:
      return 16;
    case Form.Address:
      return addressBytes;
    default:
      return VARIABLE_SIZE;
  }
}

/** The value of a string, a block or an expression is the address where its encoding starts. */
export function readValue(cursor: Cursor, form: Form, addressBytes: u32): u64 {
  const start = cursor.at;
  switch (form) {
    case Form.String:
      return cursor.string();
    case Form.Signed:
      return cursor.signed();
    case Form.Unsigned:
    case Form.ReferenceUnsigned:
    case Form.StringIndex:
    case Form.AddressIndex:
    case Form.LocationListIndex:
    case Form.RangeListIndex:
      return cursor.unsigned();
    case Form.Block:
    case Form.Expression:
      cursor.skip(cursor.unsigned());
      return start;
    case Form.Block1:
    case Form.Block2:
    case Form.Block4:
      cursor.skip(cursor.fixed(form === Form.Block1 ? 1 : form === Form.Block2 ? 2 : 4));
      return start;
    default: {
      const size = sizeOfForm(form, addressBytes);
      return size === VARIABLE_SIZE ? (cursor.abandon() as u64) : cursor.fixed(size);
    }
  }
}

/** @inline Whether `readValue` does. */
export function givesAddress(form: Form): bool {
  if (form > Form.Block1) return form === Form.Expression;
  return form >= Form.String || form === Form.Block2 || form === Form.Block4;
}

export function isStringIndex(form: Form): bool {
  return form === Form.StringIndex || (form >= Form.StringIndex1 && form <= Form.StringIndex4);
}

export function isAddressIndex(form: Form): bool {
  return form === Form.AddressIndex || (form >= Form.AddressIndex1 && form <= Form.AddressIndex4);
}
