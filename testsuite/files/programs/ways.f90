! Records that are larger than the library's buffer, in order and out of it.
program ways
  real(8) :: record(40000) = 1
  open (10, file='records.sequential', form='unformatted')
  open (11, file='direct.random', access='direct', recl=320000)
  do i = 0, 31
    write (10) record
    write (11, rec=1 + 2*mod((i*i + i)/2, 32)) record
  end do
end program
