#pragma once

#include "server/env/examples.h"
#include "server/env/setting.h"

namespace arena {

// Reads the CSV file that a task's [data] table names. A column of numbers becomes one feature, and
// a column of text one for each of its values. Throws an Error that names the row and the column.
Examples ReadTableExamples(const Setting& data);

}  // namespace arena
