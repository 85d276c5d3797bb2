from classroom import room as room
